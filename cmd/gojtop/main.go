// Gojtop shows JVMs live in a terminal.
package main

import (
	"govm/tools/command"
	"govm/tools/jtop"
)

func main() { command.Main(jtop.Tool()) }
