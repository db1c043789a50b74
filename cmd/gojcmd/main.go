// Gojcmd does what the JDK's jcmd does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jcmd"
)

func main() { command.Main(jcmd.Tool()) }
