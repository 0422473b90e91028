from polar_race.cli.main import main

main()
