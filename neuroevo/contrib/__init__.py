"""Scott's complementary companion, and the mimic that it is measured against."""
