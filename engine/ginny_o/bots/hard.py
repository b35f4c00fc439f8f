from engine.ginny_o.bots.normal import Normal as Hard

__all__ = ["Hard"]
