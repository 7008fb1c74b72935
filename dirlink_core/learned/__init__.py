"""``auto``: the default method, which learns from the network that it is given."""
