"""The MSC pipeline: filter, parse, sample, features, split."""
