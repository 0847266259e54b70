"""Reading replies aloud, and writing down what players say."""
