//! The user's own wallpapers. They are scaled in the browser and kept only in its IndexedDB.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, File, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode, ImageBitmap, Url,
};

use super::state::Ui;

pub const TYPES: &str = "image/jpeg,image/png,image/webp";
const MAX_PHOTOS: usize = 20;
const MAX_BYTES: f64 = 25.0 * 1024.0 * 1024.0;
const LONG_SIDE: u32 = 2560;
const THUMBNAIL_SIDE: u32 = 320;
const DATABASE: &str = "relay";
/// Keyed by ID. A value is `[ID, file name, picture, thumbnail]`.
const STORE: &str = "photos";
const ID_PREFIX: &str = "photo-";

#[derive(Clone, Debug, PartialEq)]
pub struct Photo {
    pub id: String,
    pub name: String,
    pub url: String,
    pub thumbnail_url: String,
}

fn photo(record: &Array) -> Option<Photo> {
    let url =
        |index| Url::create_object_url_with_blob(&record.get(index).dyn_into::<Blob>().ok()?).ok();
    Some(Photo {
        id: record.get(0).as_string()?,
        name: record.get(1).as_string()?,
        url: url(2)?,
        thumbnail_url: url(3)?,
    })
}

/// Runs one request, and returns its result once the transaction is on disk.
async fn transact(
    request: impl FnOnce(&IdbObjectStore) -> Result<IdbRequest, JsValue>,
) -> Result<JsValue, JsValue> {
    let opening = window()
        .indexed_db()?
        .ok_or(JsValue::NULL)?
        .open_with_u32(DATABASE, 1)?;
    let upgrading = opening.clone();
    super::browser::listen(&opening, "upgradeneeded", move |_| {
        let _ = upgrading.result().and_then(|database| {
            database
                .unchecked_into::<IdbDatabase>()
                .create_object_store(STORE)
        });
    });
    JsFuture::from(Promise::new(&mut |done, failed| {
        opening.set_onsuccess(Some(&done));
        opening.set_onerror(Some(&failed));
    }))
    .await?;
    let database: IdbDatabase = opening.result()?.unchecked_into();
    let transaction =
        database.transaction_with_str_and_mode(STORE, IdbTransactionMode::Readwrite)?;
    let request = request(&transaction.object_store(STORE)?);
    database.close();
    let request = request?;
    // A full disk shows only here, after the request itself has succeeded.
    JsFuture::from(Promise::new(&mut |done, failed| {
        transaction.set_oncomplete(Some(&done));
        transaction.set_onabort(Some(&failed));
    }))
    .await?;
    request.result()
}

fn forget_choice_if_gone(ui: Ui) {
    let is_gone = |id: &String| {
        id.starts_with(ID_PREFIX)
            && ui
                .photos
                .read_untracked()
                .iter()
                .all(|photo| photo.id != *id)
    };
    if ui
        .preferences
        .read_untracked()
        .wallpaper
        .as_ref()
        .is_some_and(is_gone)
    {
        ui.preferences.write().wallpaper = None;
    }
}

pub async fn restore(ui: Ui) {
    if let Ok(records) = transact(IdbObjectStore::get_all).await {
        ui.photos.set(
            Array::from(&records)
                .iter()
                .filter_map(|record| photo(&record.dyn_into().ok()?))
                .collect(),
        );
    }
    forget_choice_if_gone(ui);
}

async fn scaled(picture: &ImageBitmap, long_side: u32) -> Result<JsValue, JsValue> {
    let ratio = (f64::from(long_side) / f64::from(picture.width().max(picture.height()))).min(1.0);
    let [width, height] =
        [picture.width(), picture.height()].map(|side| (f64::from(side) * ratio).round().max(1.0));
    let canvas: web_sys::HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: web_sys::CanvasRenderingContext2d = canvas
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    context.draw_image_with_image_bitmap_and_dw_and_dh(picture, 0.0, 0.0, width, height)?;
    let encoded = Promise::new(&mut |done, failed| {
        if let Err(cause) =
            canvas.to_blob_with_type_and_encoder_options(&done, "image/jpeg", &0.92.into())
        {
            let _ = failed.call1(&JsValue::NULL, &cause);
        }
    });
    JsFuture::from(encoded)
        .await?
        .dyn_into::<Blob>()
        .map(JsValue::from)
}

/// Decoding turns the picture as its EXIF data says.
async fn record_of(file: &File, id: &str) -> Result<Array, JsValue> {
    let picture: ImageBitmap = JsFuture::from(window().create_image_bitmap_with_blob(file)?)
        .await?
        .unchecked_into();
    let (full, thumbnail) = (
        scaled(&picture, LONG_SIDE).await,
        scaled(&picture, THUMBNAIL_SIDE).await,
    );
    picture.close();
    Ok(Array::of4(
        &id.into(),
        &file.name().into(),
        &full?,
        &thumbnail?,
    ))
}

/// Makes it the wallpaper, or says why it was not taken.
pub async fn add(ui: Ui, file: &File) -> Result<(), &'static str> {
    let no_room = ui.t(
        "the browser's storage is full or blocked",
        "브라우저 저장 공간이 가득 찼거나 막혀 있습니다",
    );
    if !TYPES.split(',').any(|kind| kind == file.type_()) {
        return Err(ui.t(
            "only JPG, PNG and WebP can be used",
            "JPG, PNG, WebP만 쓸 수 있습니다",
        ));
    }
    if file.size() > MAX_BYTES {
        return Err(ui.t("it is larger than 25 MB", "25 MB보다 큽니다"));
    }
    // Counted in the database, since another tab may have added some.
    if transact(IdbObjectStore::count)
        .await
        .map_err(|_| no_room)?
        .as_f64()
        >= Some(MAX_PHOTOS as f64)
    {
        return Err(ui.t(
            "there are 20 photos already; remove one first",
            "사진이 이미 20장입니다. 먼저 하나를 지우세요",
        ));
    }
    let id = format!(
        "{ID_PREFIX}{}-{}",
        js_sys::Date::now() as u64,
        (js_sys::Math::random() * 1e6) as u32
    );
    let record = record_of(file, &id).await.map_err(|_| {
        ui.t(
            "it is damaged or not a picture",
            "손상되었거나 사진이 아닙니다",
        )
    })?;
    transact(|store| store.put_with_key(&record, &id.as_str().into()))
        .await
        .map_err(|_| no_room)?;
    ui.photos.write().extend(photo(&record));
    ui.preferences.write().wallpaper = Some(id);
    Ok(())
}

pub async fn remove(ui: Ui, gone: &Photo) -> Result<(), &'static str> {
    let removed = transact(|store| store.delete(&gone.id.as_str().into())).await;
    removed.map_err(|_| {
        ui.t(
            "the browser would not remove it",
            "브라우저가 사진을 지우지 못했습니다",
        )
    })?;
    ui.photos.write().retain(|photo| photo != gone);
    forget_choice_if_gone(ui);
    let _ = Url::revoke_object_url(&gone.url).and(Url::revoke_object_url(&gone.thumbnail_url));
    Ok(())
}
