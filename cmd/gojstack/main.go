// Gojstack does what the JDK's jstack does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jstack"
)

func main() { command.Main(jstack.Tool()) }
