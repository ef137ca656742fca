"""Files of votes on pairs, in our layout and in those of Chatbot Arena and MT-Bench."""
