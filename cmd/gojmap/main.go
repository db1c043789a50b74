// Gojmap does what the JDK's jmap does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jmap"
)

func main() { command.Main(jmap.Tool()) }
