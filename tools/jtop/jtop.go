// Package jtop shows JVMs live in a terminal. Pollers send what they read to one loop, which owns the
// model and draws it, so neither a silent host nor a hung VM holds up the keys.
package jtop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gdamore/tcell/v2"

	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/output"
)

// Tool is gojtop.
func Tool() *command.Tool {
	return &command.Tool{
		Name:    "gojtop",
		Purpose: "show Java VMs live",
		Summary: "Shows all Java VMs live and, for one, its spaces, collections and threads.",
		Synopsis: []string{
			"[-d TIME] [-once] [HOST:PORT | localhost]...", "[-d TIME] [-once] [-nothreads] PID[@HOST:PORT]",
		},
		Options: []command.Option{
			{Name: "d", Value: " TIME", Help: "The time between updates, such as 2 or 500ms (default: 1s)"},
			{Name: "once", Help: "Print one view as plain text, with the rates over TIME"},
			{Name: "nothreads", Help: "Take no thread dumps until t is pressed"},
		},
		Examples: []command.Example{
			{Line: "4711", Does: "One VM"},
			{Line: "app1:7190 app2:7190", Does: "The VMs behind two gojstatds"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	m, err := parse(call)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	p, err := startPolling(ctx, m)
	if err != nil {
		return err
	}
	defer p.stop()
	if call.Bool("once") {
		return once(ctx, call, m, p)
	}
	if !output.IsTerminal(call.Stdout) {
		return errors.New("standard output is no terminal; -once prints plain text")
	}
	if m.opened != (address{}) { // a wrong pid is better told on the command line
		if err := awaitModel(ctx, m, p, func() bool { return m.hosts[0].answers > 0 }); err != nil {
			return err
		}
	}
	screen, err := tcell.NewScreen()
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return fmt.Errorf("cannot use the terminal (TERM=%s): %w", os.Getenv("TERM"), err)
	}
	defer screen.Fini()
	interact(ctx, screen, m, p)
	return nil
}

func parse(call *command.Call) (*model, error) {
	m := &model{wantThreads: !call.Bool("nothreads")}
	delay := cmp.Or(call.String("d"), "1s")
	if _, err := strconv.ParseFloat(delay, 64); err == nil {
		delay += "s"
	}
	m.interval, _ = time.ParseDuration(delay)
	if m.interval < 100*time.Millisecond {
		return nil, command.Usagef("-d takes a time of 100ms or more, not %q", call.String("d"))
	}
	words := call.Args().Slice()
	if len(words) == 0 {
		words = []string{""}
	}
	for _, word := range words {
		if digits, host, _ := strings.Cut(word, "@"); strings.Trim(digits, "0123456789") == "" && word != "" {
			pid, err := strconv.Atoi(digits)
			if err != nil || pid == 0 || len(words) > 1 {
				return nil, command.Usagef("give one pid or any number of hosts")
			}
			m.opened.pid, word = pid, host
		}
		name, err := connect.ParseHost(word)
		if err != nil {
			return nil, err
		}
		if m.opened.pid != 0 {
			m.opened.host = name
		}
		if !slices.ContainsFunc(m.hosts, func(h *host) bool { return h.name == name }) {
			m.hosts = append(m.hosts, &host{name: name})
		}
	}
	return m, nil
}

func interact(ctx context.Context, screen tcell.Screen, m *model, p *pollers) {
	events := make(chan tcell.Event)
	go screen.ChannelEvents(events, ctx.Done())
	for {
		p.follow(m)
		width, height := screen.Size()
		draw(screen, m.view(width, height))
		select {
		case <-ctx.Done():
			return
		case update := <-p.updates:
			update(m)
		case event, open := <-events:
			switch event := event.(type) {
			case *tcell.EventKey:
				open = m.press(event, height)
			case *tcell.EventResize:
				screen.Sync()
			case *tcell.EventError: // the terminal is gone
				return
			}
			if !open {
				return
			}
		}
	}
}

// awaitModel applies updates until the model is ready. It fails if the VM that was named cannot be shown.
func awaitModel(ctx context.Context, m *model, p *pollers, ready func() bool) error {
	for !ready() {
		p.follow(m)
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case update := <-p.updates:
			update(m)
		}
		if h := m.hosts[0]; m.opened != (address{}) && h.answers > 0 && m.find(m.opened) == nil {
			return fmt.Errorf("%s: %w", m.opened, cmp.Or(h.err, errors.New("no such JVM among those that gojps lists")))
		}
	}
	return nil
}

// once waits for two samples, since rates need them.
func once(ctx context.Context, call *command.Call, m *model, p *pollers) error {
	m.plain = true
	err := awaitModel(ctx, m, p, func() bool {
		waiting := slices.ContainsFunc(m.hosts, func(h *host) bool { return h.answers < 2 && h.err == nil })
		return !waiting && (!m.dumping() || m.threads.dumps >= 2 || m.threads.err != nil)
	})
	if err != nil {
		return err
	}
	const width, height = 160, 1 << 30
	for _, l := range m.view(width, height) {
		if err := call.Print([]byte(l.String() + "\n")); err != nil {
			return err
		}
	}
	for _, h := range m.hosts {
		if h.err != nil {
			fmt.Fprintf(call.Stderr, "%s: %v\n", h, h.err)
			err = command.ErrReported
		}
	}
	return err
}
