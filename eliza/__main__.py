from eliza.cli import main

main()
