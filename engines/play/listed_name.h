/* Reads the lists in which a game names its endings and its kinds of move. */
#ifndef MARATHON_ENGINES_PLAY_LISTED_NAME_H
#define MARATHON_ENGINES_PLAY_LISTED_NAME_H

/* "" for a number that the list lacks. */
static inline const char *listed_name(const char *const *names, int number)
{
    for (int i = 0; names[i]; i++)
        if (i == number)
            return names[i];
    return "";
}

#endif
