from lemmalab.cli import main

main()
