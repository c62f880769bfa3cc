"""The search for proofs about random variables. It proposes; the kernel checks."""
