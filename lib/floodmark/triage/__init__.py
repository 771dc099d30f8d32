"""The gate before allocate: is this already filed, already refused, or not worth filing?"""
