// Command govmd is a Java virtual machine. It takes the options of java.
package main

import (
	"os"

	"govm/vmd"
)

func main() {
	os.Exit(vmd.Main(os.Args[1:]))
}
