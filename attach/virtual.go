package attach

import (
	"context"
	"fmt"
	"io"
	"strings"

	"govm/attach/discover"
	"govm/attach/endpoint"
	"govm/attach/report"
	"govm/attach/threaddump"
	pb "govm/proto/govmv1"
)

// AllThreads has a VM of this machine, on JDK 21 or later, list its threads with the virtual ones. The VM looks at one
// thread after another while the program runs, so they are not all of one moment. Locks are named by their hashes.
func AllThreads(ctx context.Context, vm Target, process *discover.Process) (*pb.ThreadDump, error) {
	if process.Host != "" {
		return nil, Unsupported("they pass through a file, so the tool must run on the VM's machine")
	}
	folder, err := newScratch(process, 0)
	if err != nil {
		return nil, fmt.Errorf("they pass through the VM's %s: %w", endpoint.Tmp, err)
	}
	defer folder.close()

	// Once the VM has the request it will write the file, so an interruption must wait to be able to remove it.
	unhurried, cancel := afterGrace(ctx)
	defer cancel()
	var answer strings.Builder
	err = vm.Execute(unhurried, "Thread.dump_to_file -format=json "+folder.path(threadsFile), &answer)
	if answer.Len() > 0 && !strings.HasPrefix(answer.String(), "Created") {
		return nil, fmt.Errorf("the VM did not write them: %s", report.Excerpt(answer.String()))
	} else if err != nil {
		return nil, err
	}
	file, err := folder.open(threadsFile)
	if err != nil {
		return nil, fmt.Errorf("the VM did not write them: %w", err)
	}
	defer file.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(file, maxAnswer)); err != nil {
		return nil, err
	}
	var saved threaddump.Saved
	if err := saved.Scan(report.Lines(text.String())); err != nil {
		return nil, err
	}
	if !saved.Complete {
		return nil, fmt.Errorf("the VM's list of them is incomplete: is its %s full?", endpoint.Tmp)
	}
	return saved.Dump, nil
}
