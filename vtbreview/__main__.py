from vtbreview.commands import main

main()
