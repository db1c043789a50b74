package attach

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/discover"
	"govm/attach/endpoint"
	"govm/attach/perfdata"
)

// connect opens HotSpot's attach socket, and first asks the VM to make it if there is none.
func (h *hotspot) connect(ctx context.Context) (*net.UnixConn, error) {
	if err := checkRunning(h.Process); err != nil {
		return nil, err
	}
	var conn *net.UnixConn
	dial := func() (err error) {
		if conn, err = h.dialInTurn(ctx); errors.Is(err, discover.ErrNoSocket) {
			return errNotYet
		}
		return err
	}
	err := dial()
	if errors.Is(err, errNotYet) {
		err = h.handshake(ctx, dial)
	}
	return conn, err
}

// dialInTurn waits while other tools fill the socket's queue: HotSpot serves one at a time.
func (h *hotspot) dialInTurn(ctx context.Context) (conn *net.UnixConn, err error) {
	err = poll(ctx, math.MaxInt64, func() (err error) {
		if conn, err = h.Dial(endpoint.AttachSocket(h.OwnPID)); errors.Is(err, discover.ErrBusy) {
			return errNotYet
		}
		return err
	})
	return conn, err
}

func (h *hotspot) handshake(ctx context.Context, dial func() error) error {
	// Tools take turns: a second SIGQUIT would find the socket made and print a thread dump.
	turn, err := os.Open(h.ProcPath(""))
	if err != nil {
		return discover.ErrGone
	}
	defer turn.Close()
	_ = poll(ctx, discover.StartUp, func() error {
		if errors.Is(unix.Flock(int(turn.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
			return errNotYet
		}
		return nil
	})

	// This handle is taken before the checks, so the signal cannot reach a later owner of the pid.
	handle, err := os.FindProcess(h.PID)
	if err != nil {
		return err
	}
	defer handle.Release() //nolint:errcheck // it only closes a descriptor
	connected := false
	err = poll(ctx, discover.StartUp, func() error {
		if err := dial(); !errors.Is(err, errNotYet) {
			connected = err == nil
			return err
		}
		return h.checkSignalIsSafe()
	})
	if errors.Is(err, errNotYet) {
		return errors.New("the VM has no attach socket and does not handle SIGQUIT: " +
			"it is still starting, or runs with -Xrs")
	} else if err != nil || connected {
		return err
	}

	removeTrigger, err := h.placeTrigger()
	if err != nil {
		return err
	}
	defer removeTrigger()
	if err := handle.Signal(unix.SIGQUIT); err != nil {
		return fmt.Errorf("cannot signal the VM: %w", err)
	}
	return awaitSocket(ctx, h.Process, dial)
}

func awaitSocket(ctx context.Context, process *discover.Process, dial func() error) error {
	err := poll(ctx, connectTimeout, func() error {
		if err := dial(); !errors.Is(err, errNotYet) {
			return err
		}
		if _, err := discover.Status(process.PID); err != nil {
			return err
		}
		return errNotYet
	})
	if errors.Is(err, errNotYet) {
		what := fmt.Sprintf("the VM opened no socket in its %s within %v", endpoint.Tmp, connectTimeout)
		return unresponsive(process, what)
	}
	return err
}

// checkSignalIsSafe looks afresh, and passes only a running HotSpot that will take SIGQUIT as a request to attach.
func (h *hotspot) checkSignalIsSafe() error {
	now, err := discover.Find(h.PID)
	switch {
	case err != nil:
		return err
	case now.Kind != discover.HotSpot && now.Kind != discover.Hidden:
		return discover.ErrNotJVM
	}
	sample, err := now.Counters()
	counters := perfdata.NewIndex(sample)
	options := strings.Fields(counters["java.rt.vmArgs"].GetText())
	noSignals := func(option string) bool { return option == "-Xrs" || option == "-XX:+ReduceSignalUsage" }
	hidden := now.Kind == discover.Hidden
	switch {
	case hidden && !now.ShowsAsHotSpot(counters):
		const unproven = "%s cannot be read, so the process cannot be shown to be a JVM; run the tool as root"
		return fmt.Errorf(unproven, now.ProcPath("maps"))
	case hidden && err != nil && !now.SharesMounts(): // else its counter file was in our /tmp
		return fmt.Errorf("the VM may have a %s of its own, which only root can reach", endpoint.Tmp)
	case attachDisabled(now, counters):
		return errAttachDisabled
	case !now.CatchesQuit || slices.ContainsFunc(options, noSignals):
		return errNotYet
		// Early on, HotSpot catches the signal but drops it.
	case errors.Is(err, perfdata.ErrNotReady) || err != nil && now.Age() < time.Second:
		return errNotYet
	}
	return checkRunning(now)
}

// placeTrigger tries the folders in the order in which HotSpot looks.
func (h *hotspot) placeTrigger() (remove func(), err error) {
	name := endpoint.Trigger(h.OwnPID)
	openTmp := func() (*os.File, error) { return h.OpenFolder(endpoint.Tmp) }
	for _, open := range []func() (*os.File, error){h.OpenWorkingFolder, openTmp} {
		var folder *os.File
		if folder, err = open(); err != nil {
			continue
		}
		at := int(folder.Fd())
		remove = func() {
			_ = h.AsOwner(func() error { return unix.Unlinkat(at, name, 0) })
			_ = folder.Close()
		}
		if err = h.AsOwner(func() error { return h.createTrigger(at, name) }); err == nil {
			return remove, nil
		}
		_ = folder.Close()
		if errors.Is(err, unix.EEXIST) {
			break
		}
	}
	return nil, fmt.Errorf("cannot create %s in the VM's working folder or its %s: %w", name, endpoint.Tmp, err)
}

// createTrigger opens nothing that is there already, but takes over a trigger that a killed tool has left.
func (h *hotspot) createTrigger(folder int, name string) error {
	err := unix.Mknodat(folder, name, unix.S_IFREG|0o600, 0)
	var stat unix.Stat_t
	exists := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil
	if exists && stat.Mode&unix.S_IFMT == unix.S_IFREG && int(stat.Uid) == h.UID {
		return nil
	}
	if err == nil { // the file system gave it another owner, and HotSpot would ignore it
		_ = unix.Unlinkat(folder, name, 0)
		return unix.EPERM
	}
	return err
}
