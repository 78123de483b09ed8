//! Windows lists every socket with its process, and a process's token names its user.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, HANDLE, NO_ERROR};
use windows_sys::Win32::NetworkManagement::IpHelper::{
    GetExtendedTcpTable, MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID, TCP_TABLE_CLASS,
    TCP_TABLE_OWNER_PID_ALL, TCP_TABLE_OWNER_PID_CONNECTIONS,
};
use windows_sys::Win32::Networking::WinSock::{AF_INET, AF_INET6};
use windows_sys::Win32::Security::{
    GetLengthSid, GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::{Account, Ends};

/// The kernel's own process, which nobody may open.
const SYSTEM_PID: u32 = 4;
/// S-1-5-18
const SYSTEM_SID: [u8; 12] = [1, 1, 0, 0, 0, 0, 0, 5, 18, 0, 0, 0];

pub(super) fn account_of(client: Ends) -> io::Result<Account> {
    let owner_in = |sockets: &[(Ends, u32)]| {
        let socket = sockets.iter().find(|(ends, _)| *ends == client);
        socket.map(|(_, pid)| account_of_process(*pid))
    };
    // Nearly every client is in the short table, and under Wine each row of a table is slow.
    if let Some(account) = owner_in(&ipv4_sockets(TCP_TABLE_OWNER_PID_CONNECTIONS)?) {
        return Ok(account);
    }
    let mut all = ipv4_sockets(TCP_TABLE_OWNER_PID_ALL)?;
    all.extend(ipv6_sockets(TCP_TABLE_OWNER_PID_ALL)?);
    // With mirrored networking a client in WSL has no socket on this side.
    Ok(owner_in(&all).unwrap_or(Account::Unknown))
}

fn ipv4_sockets(class: TCP_TABLE_CLASS) -> io::Result<Vec<(Ends, u32)>> {
    let socket = |row: MIB_TCPROW_OWNER_PID| {
        let local = (row.dwLocalAddr.to_ne_bytes(), port(row.dwLocalPort));
        let remote = (row.dwRemoteAddr.to_ne_bytes(), port(row.dwRemotePort));
        (Ends::new(local, remote), row.dwOwningPid)
    };
    // SAFETY: These are the rows of an IPv4 table of owners.
    Ok(unsafe { rows(AF_INET, class) }?
        .into_iter()
        .map(socket)
        .collect())
}

fn ipv6_sockets(class: TCP_TABLE_CLASS) -> io::Result<Vec<(Ends, u32)>> {
    let socket = |row: MIB_TCP6ROW_OWNER_PID| {
        let local = (row.ucLocalAddr, port(row.dwLocalPort));
        let remote = (row.ucRemoteAddr, port(row.dwRemotePort));
        (Ends::new(local, remote), row.dwOwningPid)
    };
    // SAFETY: These are the rows of an IPv6 table of owners.
    Ok(unsafe { rows(AF_INET6, class) }?
        .into_iter()
        .map(socket)
        .collect())
}

/// Only the low half counts, and it is in network order.
fn port(field: u32) -> u16 {
    u16::from_be(field as u16)
}

/// # Safety
///
/// `Row` must be the row type of that family and class, with an alignment of four bytes.
unsafe fn rows<Row: Copy>(family: u16, class: TCP_TABLE_CLASS) -> io::Result<Vec<Row>> {
    let mut bytes: u32 = 16 << 10;
    loop {
        // The spare half is for sockets that were opened since the size was told.
        let mut table = vec![0_u32; bytes as usize / 2];
        bytes = size_of_val(&table[..]) as u32;
        let buffer = table.as_mut_ptr().cast();
        // SAFETY: The buffer has room for `bytes` bytes.
        match unsafe { GetExtendedTcpTable(buffer, &mut bytes, 0, family.into(), class, 0) } {
            NO_ERROR => {
                let (count, first) = (table[0] as usize, table[1..].as_ptr().cast::<Row>());
                // SAFETY: A table is its count and then that many rows, all inside the buffer.
                return Ok(unsafe { std::slice::from_raw_parts(first, count) }.to_vec());
            }
            ERROR_INSUFFICIENT_BUFFER => {}
            code => return Err(io::Error::from_raw_os_error(code as i32)),
        }
    }
}

fn account_of_process(pid: u32) -> Account {
    if pid == SYSTEM_PID {
        return Account::Trusted;
    }
    // SAFETY: The call takes no pointer. It fails for the ID 0, which a closed socket has.
    let process = owned(unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) });
    // Only an administrator may look into another account's process.
    let Some(theirs) = process.and_then(|process| user_of(process.as_raw_handle())) else {
        return Account::Unknown;
    };
    // SAFETY: The handle stands for this process, and needs no closing.
    let ours = user_of(unsafe { GetCurrentProcess() });
    if theirs == SYSTEM_SID || ours == Some(theirs) {
        Account::Trusted
    } else {
        Account::Other
    }
}

/// The bytes of the SID of a process's user.
fn user_of(process: HANDLE) -> Option<Vec<u8>> {
    let mut token = null_mut();
    // SAFETY: `token` is a place for one handle.
    if unsafe { OpenProcessToken(process, TOKEN_QUERY, &mut token) } == 0 {
        return None;
    }
    let token = owned(token)?;
    // Aligned for a `TOKEN_USER`, with room for the SID behind it, which takes 68 bytes at most.
    let mut buffer = [0_u64; 32];
    let (room, mut used) = (size_of_val(&buffer) as u32, 0);
    let user = buffer.as_mut_ptr().cast::<TOKEN_USER>();
    // SAFETY: The buffer has `room` bytes. On success it holds a user whose SID lies inside it.
    unsafe {
        if GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.cast(),
            room,
            &mut used,
        ) == 0
        {
            return None;
        }
        let sid = (*user).User.Sid;
        Some(std::slice::from_raw_parts(sid.cast::<u8>(), GetLengthSid(sid) as usize).to_vec())
    }
}

fn owned(opened: HANDLE) -> Option<OwnedHandle> {
    // SAFETY: Both callers pass a handle that they have just opened, and keep no copy.
    (!opened.is_null()).then(|| unsafe { OwnedHandle::from_raw_handle(opened) })
}
