command-privacy = What is stored about you, and how to fetch or erase it
command-privacy-show = What is stored, and where messages are sent
command-privacy-export = Get all of your data as a file
command-privacy-delete = Erase all of your data. It asks first
command-privacy-erase = Erase all the data of a person, a server or a group
    .who = The person, or an id such as discord:guild:123
