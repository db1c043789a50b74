// Command gojtools is all the tools in one binary, for the small archive: most of each tool is the same libraries.
// It acts as the tool whose name it is called by.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"govm/tools"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/jps"
)

func main() {
	name := filepath.Base(os.Args[0])
	if name == "gojps" { // which here need not hand other hosts over to gojcmd
		command.Main(jps.ToolWith(connect.JVMs))
	}
	for _, tool := range tools.All() {
		if tool.Name == name {
			command.Main(tool)
		}
	}
	fmt.Fprintf(os.Stderr, "%s holds all the tools: run it through a link that has a tool's name, "+
		"such as gojstack\n", name)
	os.Exit(1)
}
