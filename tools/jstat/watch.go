package jstat

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"govm/attach/discover"
	"govm/tools/command"
	"govm/tools/connect"
)

func watch(ctx context.Context, vmid string, interval time.Duration, receive discover.Sampler) error {
	if name, ok := strings.CutPrefix(vmid, "file:"); ok {
		name = strings.TrimPrefix(name, "//")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		return about(vmid, discover.WatchFile(ctx, name, interval, receive))
	}
	digits, host, err := connect.SplitHost(strings.TrimPrefix(strings.TrimPrefix(vmid, "local:"), "//"))
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(digits)
	if err != nil || pid <= 0 {
		return command.Usagef("%q is neither a pid nor file:///PATH", vmid)
	}
	jvm, err := connect.Open(pid, host)
	if errors.Is(err, discover.ErrGone) {
		return fmt.Errorf("%d not found", pid)
	} else if err != nil {
		return about(vmid, err)
	}
	defer jvm.Close()
	return about(vmid, jvm.WatchCounters(ctx, interval, receive))
}

func about(vmid string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", vmid, err)
}
