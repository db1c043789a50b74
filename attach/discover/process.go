// Package discover finds JVMs through /proc, also in containers, and reaches their files and
// counters without trusting them.
package discover

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/internal/account"
)

// Kind says what runs in a process.
type Kind int

// The kinds of process.
const (
	// Hidden is a process whose memory map this user may not read.
	Hidden Kind = iota
	NotJVM
	HotSpot
	Govmd
)

// Process is what /proc said about a process at one moment.
type Process struct {
	// PID is as the caller sees it, and OwnPID as the process does.
	PID, OwnPID int
	// Host is the address of the gojstatd, for a process of another machine. Only its PID is known then.
	Host string
	// UID and GID are the effective ids, as the caller sees them.
	UID, GID int
	Kind     Kind
	// State is as /proc words it: "S (sleeping)".
	State       string
	Threads     int
	CatchesQuit bool

	name     string
	groups   []int
	mappings []mapping
}

// ErrGone is wrapped by the error about a process that does not exist, or no longer does.
var ErrGone = errors.New("No such process")

// StartUp is how long a VM may take to get ready for tools.
const StartUp = 2 * time.Second

// Find inspects a process. If it has just been launched as a JVM, Find waits until that shows.
func Find(pid int) (*Process, error) {
	for {
		p, err := inspect(pid)
		if err != nil || p.Kind != NotJVM || p.name != "java" && p.name != "govmd" || p.Age() > StartUp {
			return p, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func inspect(pid int) (*Process, error) {
	p, err := Status(pid)
	if err != nil {
		return nil, err
	}
	maps, err := p.readProc("maps")
	if errors.Is(err, fs.ErrPermission) {
		return p, nil
	} else if err != nil {
		return nil, ErrGone
	}
	p.Kind, p.mappings = parseMaps(maps)
	return p, nil
}

// Status reads all but the memory map of a process, which leaves its Kind as Hidden.
func Status(pid int) (*Process, error) {
	p := &Process{PID: pid, OwnPID: pid}
	status, err := p.readProc("status")
	if err != nil {
		return nil, ErrGone
	}
	for line := range strings.Lines(status) {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch key {
		case "Name":
			p.name = value
		case "State":
			p.State = value
		case "Tgid":
			if value != strconv.Itoa(pid) {
				return nil, fmt.Errorf("it is a thread of process %s, not a process", value)
			}
		case "Uid":
			p.UID = numbers(value)[1]
		case "Gid":
			p.GID = numbers(value)[1]
		case "Groups":
			p.groups = numbers(value)
		case "NSpid":
			ids := numbers(value)
			p.OwnPID = ids[len(ids)-1]
		case "Threads":
			p.Threads, _ = strconv.Atoi(value)
		case "SigCgt":
			mask, _ := strconv.ParseUint(value, 16, 64)
			p.CatchesQuit = mask&(1<<(unix.SIGQUIT-1)) != 0
		}
	}
	if p.State == "" || strings.ContainsAny(p.State[:1], "ZX") {
		return nil, ErrGone
	}
	return p, nil
}

func numbers(text string) (all []int) {
	for word := range strings.FieldsSeq(text) {
		number, _ := strconv.Atoi(word)
		all = append(all, number)
	}
	return all
}

// List returns, by rising pid, the processes that are or may be JVMs.
func List() ([]*Process, error) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer proc.Close()
	names, err := proc.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	var found []*Process
	for _, name := range names {
		// Each thread is a link to the task folder.
		// One stat thus rules out most processes: no JVM has fewer than three.
		var tasks unix.Stat_t
		pid, err := strconv.Atoi(name)
		if err != nil || pid == os.Getpid() ||
			unix.Fstatat(int(proc.Fd()), name+"/task", &tasks, 0) != nil || tasks.Nlink < 2+3 {
			continue
		}
		if p, err := inspect(pid); err == nil && p.Kind != NotJVM && p.CheckOwner() == nil {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b *Process) int { return a.PID - b.PID })
	return found, nil
}

// Stopped reports whether a signal or a debugger holds the process.
func (p *Process) Stopped() bool { return p.State[0] == 'T' || p.State[0] == 't' }

// CheckOwner tells a caller who may not inspect the process whose it is.
func (p *Process) CheckOwner() error {
	if me := os.Geteuid(); me == 0 || me == p.UID {
		return nil
	}
	owner := "uid " + strconv.Itoa(p.UID)
	if user, found := account.ByID(uint32(p.UID)); found {
		owner = user.Name + " (" + owner + ")"
	}
	return fmt.Errorf("the process belongs to %s; run the tool as that user or as root", owner)
}

// OwnUID is the effective uid as the process sees it, which differs in a user namespace.
func (p *Process) OwnUID() int {
	theirs, _ := p.readProc("uid_map")
	if ours, _ := os.ReadFile("/proc/self/uid_map"); string(ours) == theirs {
		return p.UID
	}
	for line := range strings.Lines(theirs) {
		if r := numbers(line); len(r) == 3 && r[1] <= p.UID && p.UID < r[1]+r[2] {
			return r[0] + p.UID - r[1]
		}
	}
	return p.UID
}

// HasOption reports whether one of the words is on the command line or in the variables from which JVMs take options.
func (p *Process) HasOption(words ...string) bool {
	line, _ := p.readProc("cmdline")
	environment, _ := p.readProc("environ")
	given := strings.Split(line, "\x00")
	for variable := range strings.SplitSeq(environment, "\x00") {
		name, value, _ := strings.Cut(variable, "=")
		if name == "JAVA_TOOL_OPTIONS" || name == "JDK_JAVA_OPTIONS" || name == "_JAVA_OPTIONS" {
			given = append(given, strings.Fields(value)...)
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(given, word) })
}

// ProcPath names an entry of the process's folder in /proc. For another machine's process no such folder
// exists, so a local one with the same pid is never taken for it.
func (p *Process) ProcPath(name string) string {
	return "/proc/" + strings.TrimSuffix(strconv.Itoa(p.PID)+"@"+p.Host, "@") + "/" + name
}

// openProc tries again as the owner, because root in a container usually lacks the right to trace.
func (p *Process) openProc(name string, flags int) (file *os.File, err error) {
	open := func() (err error) {
		file, err = openAt(unix.AT_FDCWD, p.ProcPath(name), flags)
		return err
	}
	if err = open(); errors.Is(err, fs.ErrPermission) {
		err = p.AsOwner(open)
	}
	return file, err
}

func (p *Process) readProc(name string) (string, error) {
	file, err := p.openProc(name, unix.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	_, err = io.CopyBuffer(&text, struct{ io.Reader }{file}, make([]byte, 4096)) // /proc gives a page at a time
	return text.String(), err
}
