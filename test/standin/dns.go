package standin

import (
	"context"
	"net"
	"net/netip"
	"regexp"

	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var serviceName = regexp.MustCompile(`^([^.]+)\.([^.]+)\.(svc\.(cluster\.local\.)?)?$`)

// StartDNS stands in for the cluster's DNS until ctx ends. It resolves SERVICE.NAMESPACE to a cluster IP.
func StartDNS(ctx context.Context, c client.Reader, address string) error {
	conn, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	go func() {
		for {
			packet := make([]byte, 1500)
			n, from, err := conn.ReadFrom(packet)
			if err != nil {
				return
			}
			var query dnsmessage.Message
			if query.Unpack(packet[:n]) != nil || len(query.Questions) != 1 {
				continue
			}
			if packet, err = resolve(ctx, c, query).Pack(); err == nil {
				_, _ = conn.WriteTo(packet, from) // The client asks again.
			}
		}
	}()
	return nil
}

func resolve(ctx context.Context, c client.Reader, query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true},
		Questions: query.Questions,
	}
	switch address := clusterIP(ctx, c, question.Name.String()); {
	case !address.Is4():
		reply.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		reply.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: address.As4()},
		}}
	}
	return reply
}

// clusterIP returns the zero address for a name that is not that of a Service with one.
func clusterIP(ctx context.Context, c client.Reader, name string) netip.Addr {
	parts := serviceName.FindStringSubmatch(name)
	var service corev1.Service
	if parts == nil || c.Get(ctx, client.ObjectKey{Name: parts[1], Namespace: parts[2]}, &service) != nil {
		return netip.Addr{}
	}
	address, _ := netip.ParseAddr(service.Spec.ClusterIP)
	return address
}
