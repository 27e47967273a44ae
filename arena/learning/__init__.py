"""The compiled arithmetic of learning. It gives the same bits on every processor, as BLAS would not."""
