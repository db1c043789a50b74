// Gojcmd does what the JDK's jcmd does, for govmd and HotSpot.
package main

import (
	"os"

	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/jcmd"
	"govm/tools/jps"
)

func main() {
	if os.Args[0] == jps.HandedOver {
		command.Main(jps.ToolWith(connect.JVMs))
	}
	command.Main(jcmd.Tool())
}
