from bunraku.hosts.cli import main

main()
