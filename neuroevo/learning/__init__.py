"""How an offspring learns its weights in its own matches."""
