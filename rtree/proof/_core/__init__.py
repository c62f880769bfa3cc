"""The kernel: a bug here can give a wrong verdict, a bug in the search cannot.

A *point* gives a real value to each variable, and picks one outcome of a probability space. There,
a term has a real value or is undefined. A formula is true, false or undefined, and the connectives
are Kleene's: ``false and undefined`` is false. So are "for all" and "surely", which range over the
reals and over the outcomes. A goal is *valid* if no point makes all its facts true and its claim
false. Definedness is a separate formula (see ``domain``).

An unknown function is measurable, and bounded on bounded sets.

A conditional mean is an integral against the conditional law at the point's outcome, with the
variables held fixed. Null sets appear only in ``theorem``: a proof uses countably many almost sure
facts, so it may suppose that the outcomes at which one fails have been thrown away.
"""
