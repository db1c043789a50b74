package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"sync"
	"time"
)

// Each client has accounts of its own, so it knows every answer.
const clients, accountsEach = 4, 500

// load counts the requests of all clients.
type load struct {
	mu       sync.Mutex
	requests int
	slowest  time.Duration
}

// run is one client, which makes its share of rate requests a second.
func (l *load) run(ctx context.Context, site string, id, rate int, end time.Time) error {
	cookies, _ := cookiejar.New(nil) // it never fails
	browser := &http.Client{Jar: cookies, Timeout: hang, Transport: &http.Transport{}}
	defer browser.CloseIdleConnections()
	c := customer{
		Rand:     rand.New(rand.NewPCG(uint64(id), 0)),
		first:    id * accountsEach,
		balances: slices.Repeat([]int{1000}, accountsEach),
		manages:  id == 0,
	}
	for now := range time.Tick(time.Second * clients / time.Duration(rate)) {
		if now.After(end) {
			break
		}
		path, want := c.next()
		began := time.Now()
		if got, err := get(ctx, browser, site+path); err != nil {
			return err
		} else if got != want {
			return fmt.Errorf("%s gave %.300q, want %.300q", path, got, want)
		}
		l.mu.Lock()
		l.requests, l.slowest = l.requests+1, max(l.slowest, time.Since(began))
		l.mu.Unlock()
	}
	return nil
}

func get(ctx context.Context, client *http.Client, address string) (string, error) {
	// Not GET for the shop: a client repeats that by itself when the connection breaks.
	method := http.MethodGet
	if client.Jar != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
