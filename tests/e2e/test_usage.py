import re

from harness import marathon


def commands():
    listing = marathon("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+) ", listing, re.M)


def test_every_command_has_help_with_an_example():
    for name in commands():
        text = marathon(name, "--help").stdout
        assert f"marathon {name}" in text.split("Example:")[1]


def test_an_unknown_command_is_bad_usage():
    assert 'there is no command "dance"' in marathon("dance", code=2).stderr
