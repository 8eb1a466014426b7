"""Model files, profiles, retargeting, and motion import and export."""
