"""Reproducing Table 2 of Wang, Tay and Zhong, "Confusionset-guided Pointer Networks", ACL 2019."""
