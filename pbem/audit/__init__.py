"""Checks of exports, reports and receipts. Takes bytes and documents, and returns findings; never opens a store."""
