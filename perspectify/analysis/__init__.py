"""Statistics: a Dataset in, a result out."""
