# What a recognizer makes of what it sees.
string KNOWN="known"
string UNKNOWN="unknown"
string UNCERTAIN="uncertain"

string status
string label        # empty unless the status is known
string best         # the closest known label; empty while nothing is known
float64 confidence  # the probability that `best` is right
