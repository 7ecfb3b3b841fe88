"""Path following and station keeping for unmanned surface vessels."""
