# One line of the agent's record of actions and observations.
builtin_interfaces/Time stamp  # wall clock
string kind                    # command, turn, saccade, sighting, lesson or reply
string text
