package loadbalancer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// The model plays the user, Crossplane, the API server and the load balancers,
// and judges each result by what it knows, not by the package's own notes.

const (
	histories = 10_000
	shards    = 4

	pool         = "metallb.io/address-pool"
	webhookClass = "example.com/webhook"
)

func TestRandomHistories(t *testing.T) {
	testkit.SkipUnlessLong(t)
	for shard := range uint64(shards) {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			seen := map[string]int{}
			for seed := shard; seed < histories; seed += shards {
				m := newWorld(seed, seen)
				if m.play(); m.broken != "" {
					again := newWorld(seed, seen)
					again.log = t.Logf
					again.play()
					t.Fatalf("seed %d: %s", seed, m.broken)
				}
			}
			// A model that never got there would prove nothing.
			for _, event := range []string{
				"Replacing", "Draining", "drained", "went back", "fell back", "narrowed", "terminating", "ownerless",
				"warmed up", "unlisted", "held for the edit",
			} {
				if seen[event] < 20 {
					t.Errorf("%q came up only %d times", event, seen[event])
				}
			}
		})
	}
}

// A version is a Service at one moment.
type version struct {
	sent                   *corev1.Service
	class, address         string
	terminating, ownerless bool
	created                time.Time

	// told is whether it was written by a call that could know that it had served.
	told bool
}

// A timeline is observed late, but never backwards, as through a cache.
type timeline[T any] struct {
	versions []T
	cursor   int
}

func (l *timeline[T]) latest() T { return l.versions[len(l.versions)-1] }
func (l *timeline[T]) seen() T   { return l.versions[l.cursor] }
func (l *timeline[T]) add(v T)   { l.versions = append(l.versions, v) }

func (l *timeline[T]) look(m *world) {
	if behind := len(l.versions) - 1 - l.cursor; m.fault() {
		l.cursor += m.IntN(behind + 1)
	} else {
		l.cursor += behind
	}
}

type service struct {
	timeline[version]

	// referenced is whether the XR lists it, so that Crossplane observes it.
	referenced bool

	// lost is whether the XR has lost its reference, so that only a search by label finds it.
	lost bool

	// addressedAt is when it got the address that it has.
	addressedAt time.Time

	// servedUntil is when status stopped naming it. It is zero if it never served.
	servedUntil time.Time
}

func (s *service) change(edit func(v *version)) {
	v := s.latest()
	edit(&v)
	s.add(v)
}

type status struct {
	service, url string

	// lastServed is the model's own knowledge when the status was written.
	lastServed *service
}

type world struct {
	*rand.Rand

	faulty, webhook bool
	now             time.Time
	wanted          []model.LoadBalancer
	services        map[string]*service
	status          timeline[status]
	kubeconfig      timeline[string]
	addresses       int

	// cluster holds each edit that the Cluster has accepted. While refusing, it accepts none.
	cluster  timeline[string]
	refusing bool

	// everFaulty excuses the timing of the drain, which a lost write can upset.
	everFaulty bool
	seen       map[string]int
	log        func(format string, args ...any)
	broken     string
}

func newWorld(seed uint64, seen map[string]int) *world {
	m := &world{
		Rand:     rand.New(rand.NewPCG(seed, 0)),
		now:      time.Unix(1e9, 0),
		services: map[string]*service{},
		seen:     seen,
		log:      func(string, ...any) {},
	}
	m.faulty, m.webhook = seed%3 != 0, seed%5 == 0
	m.everFaulty = m.faulty
	m.status.add(status{})
	m.kubeconfig.add("")
	m.cluster.add("")
	return m
}

func pick[T any](m *world, options ...T) T { return options[m.IntN(len(options))] }

func (m *world) fault() bool { return m.faulty && m.IntN(6) == 0 }

func (m *world) fail(format string, args ...any) {
	if m.broken == "" {
		m.broken = fmt.Sprintf(format, args...)
		m.log("Here, %s", m.broken)
	}
}

func (m *world) keys() []string { return slices.Sorted(maps.Keys(m.services)) }

func (m *world) play() {
	m.edit()
	for range 22 {
		switch m.IntN(10) {
		case 0, 1, 2:
			m.edit()
		case 3, 4, 5:
			m.each(2, m.giveAddress)
		case 6:
			m.each(2, m.disturb)
		case 7:
			m.each(2, m.finishDeletion)
		case 8:
			m.now = m.now.Add(pick(m, time.Second, 10*time.Minute, time.Hour))
			m.log("clock")
		case 9:
			if m.IntN(2) == 0 {
				m.each(1+m.IntN(2), m.loseReference)
			}
		}
		m.reconcile()
	}
	m.calmDown()
}

func (m *world) edit() {
	if len(m.wanted) == 0 {
		m.wanted = []model.LoadBalancer{
			{
				Name:         "default",
				Strategy:     v1alpha1.StrategyOverlap,
				WarmupPeriod: 30 * time.Second,
				DrainPeriod:  15 * time.Minute,
				Settings:     model.Settings{Ports: []model.Port{loadbalancer.ServerPort(443)}},
			},
		}
	}
	lb, s := &m.wanted[0], &m.wanted[0].Settings
	for range 1 + m.IntN(2) {
		switch m.IntN(13) {
		case 0, 1, 2, 3, 4:
			s.Class = pick(m, "", "example.com/a", "example.com/b", webhookClass)
		case 5:
			s.Annotations = pick(m, nil, map[string]string{pool: "x"})
		case 6:
			s.Ports = []model.Port{loadbalancer.ServerPort(pick[int32](m, 443, 8888))}
		case 7:
			s.Hostname = pick(m, "", "api.example.com")
		case 8, 9:
			s.SourceRanges = pick(
				m,
				nil,
				[]string{"10.0.0.0/8"},
				[]string{"10.1.0.0/16"},
				[]string{"10.1.0.0/16", "192.0.2.0/24"},
			)
		case 10:
			lb.Strategy, lb.DrainPeriod = pick(
				m,
				v1alpha1.StrategyOverlap,
				v1alpha1.StrategyOverlap,
				v1alpha1.StrategyRecreate,
			), pick(
				m,
				0,
				15*time.Minute,
			)
		case 12:
			lb.WarmupPeriod = pick(m, 0, 30*time.Second, 30*time.Minute)
		case 11:
			if m.IntN(4) == 0 {
				m.wanted = nil
			}
		}
	}
	m.refusing = m.faulty && m.IntN(5) == 0
	m.log("edit %v, which the Cluster refuses: %t", slices.Clone(m.wanted), m.refusing)
}

func (m *world) digest() string { return fmt.Sprint(m.wanted) }

func (m *world) loseReference(key string, s *service) {
	if s.referenced {
		s.referenced, s.lost = false, true
		m.log("the reference to %s is lost", key)
	}
}

// visible reports whether the function is told of a Service.
func (s *service) visible() bool { return s.referenced || (s.lost && !s.seen().terminating) }

func (m *world) each(oneIn int, act func(key string, s *service)) {
	for _, key := range m.keys() {
		if m.IntN(oneIn) == 0 {
			act(key, m.services[key])
		}
	}
}

func (m *world) giveAddress(key string, s *service) {
	if v := s.latest(); v.address == "" && !v.terminating {
		m.addresses++
		s.addressedAt = m.now
		s.change(func(v *version) { v.address = fmt.Sprintf("203.0.113.%d", m.addresses) })
		m.log("%s gets %s", key, s.latest().address)
	}
}

func (m *world) disturb(key string, s *service) {
	switch m.IntN(6) {
	case 0:
		s.change(func(v *version) { v.terminating = true })
	case 1:
		s.change(func(v *version) { v.ownerless = s.referenced })
	default:
		s.change(func(v *version) { v.address = "" })
	}
	m.log("%s is disturbed: %+v", key, []any{s.latest().address, s.latest().terminating, s.latest().ownerless})
}

func (m *world) finishDeletion(key string, s *service) {
	if s.latest().terminating {
		delete(m.services, key)
		m.log("%s is gone", key)
	}
}

func (v version) observed() *corev1.Service {
	o := *v.sent
	o.CreationTimestamp = metav1.NewTime(v.created)
	if !v.ownerless {
		o.OwnerReferences = []metav1.OwnerReference{{Controller: new(true)}}
	}
	if v.terminating {
		o.DeletionTimestamp = &metav1.Time{}
	}
	if v.class != "" {
		o.Spec.LoadBalancerClass = &v.class
	}
	if v.address != "" {
		o.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: v.address}}
	}
	return &o
}

func classOf(s *corev1.Service) string { return ptr.Deref(s.Spec.LoadBalancerClass, "") }

func (m *world) observe() *model.Observed {
	m.status.look(m)
	m.kubeconfig.look(m)
	m.cluster.look(m)
	o := &model.Observed{Now: m.now, KubeconfigURLs: map[string]string{"default": m.kubeconfig.seen()}}
	o.XR.Name = "guest"
	shown := m.status.seen()
	o.XR.Status.Endpoints = []v1alpha1.Endpoint{
		{Name: "default", Type: "LoadBalancer", ServiceName: shown.service, URL: shown.url},
	}
	for _, key := range m.keys() {
		s := m.services[key]
		if s.referenced || s.lost {
			s.look(m)
		}
		if s.visible() {
			observed := loadbalancer.Observe(key, "default", s.seen().observed())
			observed.Unlisted = s.lost
			o.Services = append(o.Services, observed)
		}
	}
	return o
}

func (m *world) reconcile() result {
	observed := m.observe()
	r := reconcile(observed, m.cluster.seen() == m.digest(), m.wanted...)
	desired := map[string]*corev1.Service{}
	for _, d := range r.Resources {
		desired[d.Key] = new(fields.As[corev1.Service](d.Object))
	}
	m.log(
		"reconcile, seeing %v and %q: %v %v",
		m.status.seen(),
		m.kubeconfig.seen(),
		slices.Sorted(maps.Keys(desired)),
		r.endpoints,
	)
	m.judge(desired, r)
	m.apply(desired, r)
	return r
}

// apply deletes first, as Crossplane does. Any write may fail. If the Cluster
// refuses its own, some of the others are never tried, and status is not written.
func (m *world) apply(desired map[string]*corev1.Service, r result) {
	for key, s := range m.services {
		if s.referenced && desired[key] == nil {
			s.referenced = false
			s.change(func(v *version) { v.terminating = true })
		}
	}
	refused := m.refusing && m.cluster.latest() != m.digest()
	failed := func() bool { return m.fault() || (refused && m.IntN(2) == 0) }
	if !refused && !m.fault() {
		m.cluster.add(m.digest())
	}
	for _, d := range r.Resources {
		s := m.services[d.Key]
		if s != nil && !s.referenced {
			s.referenced, s.lost, s.cursor = true, false, len(s.versions)-1
		}
		switch class := classOf(desired[d.Key]); {
		case failed():
			m.log("applying %s fails", d.Key)
		case s != nil:
			told := m.knownToHaveServed(s) || serves(s, r)
			s.change(func(v *version) { v.sent, v.ownerless, v.told = desired[d.Key], false, told })
		default:
			if class == "" && m.webhook {
				class = webhookClass
			}
			m.services[d.Key] = &service{
				referenced: true,
				timeline: timeline[version]{
					versions: []version{{sent: desired[d.Key], class: class, created: m.now}},
				},
			}
		}
	}

	next := status{}
	if len(r.endpoints) > 0 {
		next = status{
			service:    r.endpoints[0].ServiceName,
			url:        r.endpoints[0].URL,
			lastServed: m.status.latest().lastServed,
		}
	}
	if !failed() {
		m.kubeconfig.add(next.url)
	}
	if !refused && !m.fault() {
		m.publish(next)
	}
}

func (m *world) publish(next status) {
	previous := m.status.latest()
	for _, s := range m.services {
		switch name := s.latest().sent.Name; {
		case name == next.service && next.url != "":
			if !s.servedUntil.IsZero() && previous.lastServed != s && s.referenced {
				m.seen[either(m.isWanted(s.latest()), "went back", "fell back")]++
			}
			next.lastServed, s.servedUntil = s, m.now
		case name == previous.service && previous.url != "":
			s.servedUntil = m.now
		}
	}
	m.status.add(next)
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (m *world) isWanted(v version) bool {
	if len(m.wanted) == 0 {
		return false
	}
	want := m.wanted[0].Settings
	return (want.Class == v.class || want.Class == classOf(v.sent)) &&
		want.Annotations[pool] == v.sent.Annotations[pool]
}

func (m *world) judge(desired map[string]*corev1.Service, r result) {
	carriers := 0
	for _, o := range desired {
		if o.Annotations["external-dns.kubernetes.io/hostname"] != "" ||
			o.Annotations["external-dns.alpha.kubernetes.io/hostname"] != "" {
			carriers++
		}
	}
	if carriers > 1 {
		m.fail("%d Services carry the hostname", carriers)
	}
	for _, e := range r.endpoints {
		m.seen[string(e.Phase)]++
	}
	for _, key := range m.keys() {
		if s := m.services[key]; desired[key] != nil {
			m.judgeKept(key, s, desired[key], r)
		} else if s.referenced {
			m.judgeDropped(key, s, r)
		} else if s.visible() {
			m.fail("unlisted %s is dropped, and so leaks", key)
		}
	}
	m.judgeNew(desired)
}

// judgeNew holds Recreate to its promise: never two load balancers at once.
func (m *world) judgeNew(desired map[string]*corev1.Service) {
	if len(m.wanted) == 0 || m.wanted[0].Strategy != v1alpha1.StrategyRecreate || m.cluster.seen() == m.digest() {
		return
	}
	for _, old := range m.services {
		if !old.visible() || old.seen().terminating || !m.knownToHaveServed(old) {
			continue
		}
		for key := range desired {
			if m.services[key] == nil {
				m.fail("%s is made under Recreate before the edit has applied", key)
			}
		}
		m.seen["held for the edit"]++
	}
}

// judgeMove checks the first time that clients are sent to a Service.
func (m *world) judgeMove(key string, s *service) {
	previous := m.status.latest().lastServed
	if m.everFaulty || !s.servedUntil.IsZero() || previous == nil || !previous.visible() {
		return
	}
	if len(m.wanted) == 0 || m.wanted[0].Strategy == v1alpha1.StrategyRecreate {
		return
	}
	if v := previous.seen(); v.address == "" || v.terminating {
		return
	}
	m.seen["warmed up"]++
	if had := m.now.Sub(s.addressedAt); had < m.wanted[0].WarmupPeriod {
		m.fail("clients move to %s, which has had its address for only %s", key, had)
	}
}

func (m *world) judgeKept(key string, s *service, sent *corev1.Service, r result) {
	live, v := s.latest(), s.seen()
	if class := classOf(sent); class != classOf(live.sent) {
		m.fail("the class of %s is edited from %q to %q", key, live.class, class)
	}
	if !s.visible() {
		return
	}
	if s.lost {
		m.seen["unlisted"]++
	}
	if serves(s, r) {
		m.judgeMove(key, s)
	}
	if v.terminating {
		m.seen["terminating"]++
	}
	if serves(s, r) && (v.terminating || v.address == "") {
		m.fail("%s serves, but cannot", key)
	}
	if m.isWanted(v) {
		return
	}
	before, after := v.sent.Spec.LoadBalancerSourceRanges, sent.Spec.LoadBalancerSourceRanges
	for _, client := range []string{"10.0.0.1", "10.1.0.1", "192.0.2.1", "198.51.100.1"} {
		if admits(after, client) && !admits(before, client) {
			m.fail("old Service %s is widened from %v to %v", key, before, after)
		}
	}
	if !slices.Equal(before, after) {
		m.seen["narrowed"]++
	}
	rest := sent.Spec
	if rest.LoadBalancerSourceRanges = before; !reflect.DeepEqual(v.sent.Spec, rest) {
		m.fail("old Service %s is changed", key)
	}
	if v.ownerless {
		m.seen["ownerless"]++
	}
}

func serves(s *service, r result) bool {
	return len(r.endpoints) > 0 && r.endpoints[0].ServiceName == s.latest().sent.Name && r.endpoints[0].URL != ""
}

// knownToHaveServed is false only if every write that told of it has failed or
// is not observed. No function without state could then know.
func (m *world) knownToHaveServed(s *service) bool {
	shown := m.status.seen()
	return s.seen().told || (shown.service == s.latest().sent.Name && shown.url != "")
}

func admits(ranges []string, client string) bool {
	return len(ranges) == 0 ||
		slices.ContainsFunc(
			ranges,
			func(r string) bool { return netip.MustParsePrefix(r).Contains(netip.MustParseAddr(client)) },
		)
}

func (m *world) judgeDropped(key string, s *service, r result) {
	v := s.seen()
	if v.ownerless && !v.terminating {
		m.fail("ownerless %s is dropped, and so leaks", key)
	}
	if m.cluster.seen() != m.digest() && m.knownToHaveServed(s) && !v.terminating {
		m.fail("%s has served, and is dropped before the edit has applied", key)
	}
	// One that is being deleted is lost whatever the function says.
	if len(m.wanted) == 0 || m.wanted[0].Strategy == v1alpha1.StrategyRecreate || s.latest().terminating {
		return
	}
	if m.status.seen().lastServed == s && m.knownToHaveServed(s) {
		m.fail("%s is dropped, though it served last", key)
	}
	if v.address != "" && strings.Contains(m.kubeconfig.seen(), v.address+":") {
		m.fail("%s is dropped, though the kubeconfig leads to it", key)
	}
	if s.servedUntil.IsZero() {
		return
	}
	m.seen["drained"]++
	if !m.everFaulty && (m.now.Sub(s.servedUntil) < m.wanted[0].DrainPeriod || r.endpoints[0].URL == "") {
		m.fail(
			"%s is dropped %s after it served, leaving the URL %q",
			key,
			m.now.Sub(s.servedUntil),
			r.endpoints[0].URL,
		)
	}
}

func (m *world) calmDown() {
	m.log("calm")
	m.faulty, m.refusing = false, false
	var r result
	for range 9 {
		m.each(1, m.finishDeletion)
		m.each(1, m.giveAddress)
		m.now = m.now.Add(time.Hour)
		r = m.reconcile()
	}
	if len(m.services) != len(m.wanted) {
		m.fail("%d Services are left", len(m.services))
	}
	for _, s := range m.services {
		v, want := s.latest(), m.wanted
		if len(want) == 0 {
			return
		}
		host := either(want[0].Settings.Hostname != "", want[0].Settings.Hostname, v.address)
		url := fmt.Sprintf("https://%s:%d", host, want[0].Settings.Ports[0].Port)
		switch {
		case !m.isWanted(v),
			!slices.Equal(want[0].Settings.SourceRanges, v.sent.Spec.LoadBalancerSourceRanges),
			v.sent.Annotations["external-dns.kubernetes.io/hostname"] != want[0].Settings.Hostname:
			m.fail("the last Service is not as wanted")
		case m.status.latest().url != url,
			m.kubeconfig.latest() != url,
			r.endpoints[0].Phase != v1alpha1.PhaseReady,
			r.Condition.Reason != v1alpha1.ReasonAvailable:
			m.fail("want %s and Ready, got %v", url, r)
		case !reflect.DeepEqual(v.sent, s.seen().sent):
			m.fail("the last Service is still changing")
		}
	}
}
