package vmd

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"govm/runtime/vm"
)

const outOfMemoryStatus = 3

// outOfMemory does what the flags ask at the first OutOfMemoryError that the VM raises.
func (d *daemon) outOfMemory(t *vm.Thread, message string) {
	if d.ranOutOfMemory.Swap(true) {
		return
	}
	if commands := d.flags.OnOutOfMemoryError; commands != "" {
		fmt.Printf("#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message, commands)
		t.Blocked(func() { runCommands(commands) })
	}
	if d.flags.ExitOnOutOfMemoryError {
		fmt.Println("Terminating due to java.lang.OutOfMemoryError:", message)
		t.Halt(outOfMemoryStatus)
	}
}

func runCommands(commands string) {
	for command := range strings.SplitSeq(strings.ReplaceAll(commands, "%p", strconv.Itoa(os.Getpid())), ";") {
		if command = strings.TrimSpace(command); command == "" {
			continue
		}
		fmt.Printf("#   Executing /bin/sh -c \"%s\"...\n", command)
		shell := exec.Command("/bin/sh", "-c", command)
		shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
		if err := shell.Run(); err != nil {
			warn("OnOutOfMemoryError", err.Error())
		}
	}
}
