//! macOS lists every socket with its user in the table that `netstat` reads: records that each
//! start with their length and kind. The offsets are those of XNU's `xinpcb_n` and `xsocket_n`,
//! which are packed to four bytes and only ever grow at the end.

use super::{Account, Ends};

/// `XSO_INPCB`, which holds a socket's addresses.
const ADDRESSES: u32 = 0x10;
const REMOTE_PORT_AT: usize = 16;
const LOCAL_PORT_AT: usize = 18;
const VERSIONS_AT: usize = 44;
const IPV4: u8 = 1;
const REMOTE_HOST_AT: usize = 60;
const LOCAL_HOST_AT: usize = 76;
/// `XSO_SOCKET`, which follows it.
const SOCKET: u32 = 0x01;
const HANDLE_AT: usize = 8;
const UID_AT: usize = 64;

#[cfg(target_os = "macos")]
pub(super) fn account_of(client: Ends) -> std::io::Result<Account> {
    use std::ptr::null_mut;
    let ask = |buffer: *mut libc::c_void, length: &mut usize| {
        let name = c"net.inet.tcp.pcblist_n";
        // SAFETY: `buffer` is null, which asks for the length, or has room for `length` bytes.
        match unsafe { libc::sysctlbyname(name.as_ptr(), buffer, length, null_mut(), 0) } {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        }
    };
    let mut length = 0;
    ask(null_mut(), &mut length)?;
    // Room for the sockets that are opened between the two calls.
    length = length * 2 + (64 << 10);
    let mut table = vec![0_u8; length];
    ask(table.as_mut_ptr().cast(), &mut length)?;
    table.truncate(length);
    Ok(find(&table, client).unwrap_or(Account::Unknown))
}

fn find(table: &[u8], client: Ends) -> Option<Account> {
    // The first record is a header, with a count in the place of a kind.
    let mut records = records(table).skip(1);
    records.find(|(kind, record)| *kind == ADDRESSES && ends(record) == Some(client))?;
    let (_, socket) = records.next().filter(|(kind, _)| *kind == SOCKET)?;
    // Where the socket itself is gone its record is all zeros, which would read as root.
    let is_open = field(socket, HANDLE_AT)? != [0; 8];
    is_open.then_some(Account::with_uid(number(socket, UID_AT)?))
}

fn records(mut rest: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let record = rest.get(..number(rest, 0)? as usize)?;
        let kind = number(record, 4)?;
        rest = rest.get(record.len().next_multiple_of(8)..).unwrap_or(&[]);
        Some((kind, record))
    })
}

fn ends(record: &[u8]) -> Option<Ends> {
    let end = |host_at: usize, port_at: usize| {
        let host: [u8; 4] = field(record, host_at)?;
        Some((host, u16::from_be_bytes(field(record, port_at)?)))
    };
    let (local, remote) = (
        end(LOCAL_HOST_AT, LOCAL_PORT_AT)?,
        end(REMOTE_HOST_AT, REMOTE_PORT_AT)?,
    );
    (record.get(VERSIONS_AT)? & IPV4 != 0).then(|| Ends::new(local, remote))
}

fn number(record: &[u8], at: usize) -> Option<u32> {
    field(record, at).map(u32::from_ne_bytes)
}

fn field<const N: usize>(record: &[u8], at: usize) -> Option<[u8; N]> {
    record.get(at..)?.first_chunk().copied()
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    /// The start of `xinpcb_n`, as `netinet/in_pcb.h` declares it.
    #[repr(C, packed(4))]
    struct Addresses {
        length_and_kind: [u32; 2],
        handle: u64,
        remote_port: u16,
        local_port: u16,
        control_block_and_generation: [u64; 2],
        flags_and_flow: [u32; 2],
        versions: u8,
        hops_and_protocol: [u8; 2],
        remote_padding: [u32; 3],
        remote_host: u32,
        local_padding: [u32; 3],
        local_host: u32,
    }

    /// The start of `xsocket_n`, as `sys/socketvar.h` declares it.
    #[repr(C, packed(4))]
    struct Socket {
        length_and_kind: [u32; 2],
        handle: u64,
        socket_type: i16,
        options: u32,
        linger_and_state: [i16; 2],
        control_block: u64,
        protocol_and_family: [i32; 2],
        queues_timeout_and_error: [i16; 5],
        group_and_mark: [u32; 2],
        uid: u32,
    }

    fn record(length: u32, kind: u32, fields: &[(usize, &[u8])]) -> Vec<u8> {
        let mut bytes = [length, kind].map(u32::to_ne_bytes).concat();
        bytes.resize(length.next_multiple_of(8) as usize, 0);
        for (at, value) in fields {
            bytes[*at..][..value.len()].copy_from_slice(value);
        }
        bytes
    }

    fn entry(local_port: u16, remote_port: u16, handle: u64, uid: u32) -> Vec<u8> {
        let addresses: [(usize, &[u8]); 5] = [
            (offset_of!(Addresses, local_port), &local_port.to_be_bytes()),
            (
                offset_of!(Addresses, remote_port),
                &remote_port.to_be_bytes(),
            ),
            (offset_of!(Addresses, versions), &[IPV4]),
            (offset_of!(Addresses, local_host), &[127, 0, 0, 1]),
            (offset_of!(Addresses, remote_host), &[127, 0, 0, 1]),
        ];
        let socket: [(usize, &[u8]); 2] = [
            (offset_of!(Socket, handle), &handle.to_ne_bytes()),
            (offset_of!(Socket, uid), &uid.to_ne_bytes()),
        ];
        let tcp_state = record(204, 0x20, &[]);
        [
            record(104, ADDRESSES, &addresses),
            record(104, SOCKET, &socket),
            tcp_state,
        ]
        .concat()
    }

    #[test]
    fn reads_the_clients_record_and_no_other() {
        let ours = rustix::process::geteuid().as_raw();
        let table = [
            record(24, 4, &[]),
            entry(7474, 50_001, 1, ours),
            entry(50_001, 7474, 2, 61_234),
            entry(50_002, 7474, 0, 0),
            entry(50_003, 7474, 3, ours),
            record(24, 4, &[]),
        ]
        .concat();
        let client = |port: u16| Ends::new(([127, 0, 0, 1], port), ([127, 0, 0, 1], 7474));
        for (port, account) in [
            (50_001, Some(Account::Other)),
            (50_002, None),
            (50_003, Some(Account::Trusted)),
            (50_004, None),
        ] {
            assert_eq!(find(&table, client(port)), account, "{port}");
        }
        for length in 0..table.len() {
            assert_ne!(
                find(&table[..length], client(50_001)),
                Some(Account::Trusted)
            );
        }
        assert_eq!(find(&[0; 64], client(50_003)), None);
    }
}
