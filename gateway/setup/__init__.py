"""`fareclaw setup`: from nothing to a bot that answers, in one sitting."""
