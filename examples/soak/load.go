package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strconv"
	"strings"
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

// customer is what the shop should know of one client.
type customer struct {
	*rand.Rand
	first, visits int
	balances      []int
}

// next returns a request and its answer.
func (c *customer) next() (path, answer string) {
	switch dice := c.IntN(100); {
	case dice < 2:
		n := c.IntN(100_000)
		return fmt.Sprint("/plugin?n=", n), strconv.Itoa(n * (n + 1) / 2)
	case dice < 7:
		return fmt.Sprintf("/richest?from=%d&to=%d", c.first, c.first+accountsEach-1),
			fmt.Sprintf("owner%d %d %d",
				c.first+slices.Index(c.balances, slices.Max(c.balances)), slices.Max(c.balances), 1000*accountsEach)
	case dice < 50:
		c.visits++
		text, rows := fmt.Sprint("café ☕ ", c.Int()), c.IntN(300)
		item := fmt.Sprintf("<li>%s, visit %d</li>\n", text, c.visits)
		return fmt.Sprintf("/page?rows=%d&text=%s", rows, url.QueryEscape(text)), strings.Repeat(item, rows)
	}
	from, amount := c.IntN(accountsEach), c.IntN(700)
	to := (from + 1 + c.IntN(accountsEach-1)) % accountsEach
	path = fmt.Sprintf("/transfer?from=%d&to=%d&amount=%d", c.first+from, c.first+to, amount)
	if c.balances[from] < amount {
		return path, "overdrawn"
	}
	c.balances[from] -= amount
	c.balances[to] += amount
	return path, fmt.Sprint(c.balances[to], c.balances[from])
}
