# The simulated cluster of `make bench` runs the real master on a clock of its own.
$(BUILD)/tests/bench/simulate_cluster: private TEST_LIBRARIES += -Wl,--wrap=clock_now,--wrap=clock_sleep
