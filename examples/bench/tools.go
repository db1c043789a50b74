package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/vmd/vmtest"
)

// compareTools times each tool and the JDK's of the same name against one idle HotSpot.
func compareTools(w *vmtest.Workspace, o options) error {
	target, err := startIdle(w)
	if err != nil {
		return err
	}
	defer target.stop()
	fmt.Println("| Command | Time | The JDK's tool | Ratio |")
	fmt.Println("|---|--:|--:|--:|")
	for _, line := range []string{
		"jps", "jstat -gcutil PID", "jstack PID", "jmap -histo PID", "jinfo -flags PID", "jcmd PID VM.version",
	} {
		words := strings.Fields(strings.ReplaceAll(line, "PID", strconv.Itoa(target.Process.Pid)))
		times, err := timeInTurn(w, o.runs, words[1:], w.Command("go"+words[0]), w.JDKTool(words[0]))
		if err != nil {
			return err
		}
		ours, theirs := times[0].Seconds()*1000, times[1].Seconds()*1000
		fmt.Printf("| `go%s` | %.1f ms | %.0f ms | %.3f |\n", line, ours, theirs, ours/theirs)
	}
	return nil
}

// timeInTurn runs the programs in alternation with the same arguments, and returns the median time of each.
func timeInTurn(w *vmtest.Workspace, runs int, args []string, programs ...string) ([]time.Duration, error) {
	times := make([][]time.Duration, len(programs))
	for range max(runs, 1) {
		for i, program := range programs {
			cmd := exec.Command(program, args...)
			cmd.Env = w.Env
			began := time.Now()
			if output, err := cmd.CombinedOutput(); err != nil {
				return nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	medians := make([]time.Duration, len(programs))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][len(times[i])/2]
	}
	return medians, nil
}

// idleVM is a HotSpot that waits for the end of its input, and so never outlives this process.
type idleVM struct {
	*exec.Cmd
	input io.Closer
}

func startIdle(w *vmtest.Workspace) (idleVM, error) {
	programs, err := w.Load("examples/bench/inspect")
	if err != nil {
		return idleVM{}, err
	}
	p := programs[0]
	cmd := exec.Command(w.JDKTool("java"), "-Xmx64m", "-cp", p.Classes, p.Name, "threads", "0")
	cmd.Env, cmd.Stderr = w.Env, os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		return idleVM{}, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return idleVM{}, err
	}
	if err := cmd.Start(); err != nil {
		return idleVM{}, err
	}
	vm := idleVM{cmd, input}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		vm.stop()
		return idleVM{}, fmt.Errorf("%s did not get ready: %w", cmd, err)
	}
	return vm, nil
}

// stop ends the VM. How it ends has no bearing on the figures.
func (vm idleVM) stop() {
	_ = vm.input.Close()
	_ = vm.Wait()
}
