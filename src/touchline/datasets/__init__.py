"""Readers and downloads. Every dataset quirk lives here."""
