command-card-import = Add a SillyTavern card
    .file = The card, as PNG or JSON
