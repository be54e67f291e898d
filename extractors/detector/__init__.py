"""The detector: does an abstract report a mechanism at all?"""
