"""Numerical methods: linear algebra, special functions, roots and maxima."""
