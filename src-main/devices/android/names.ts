/** Android's shell does not tell an application's label. These are the common ones that their package does not give away. */
const KNOWN: Record<string, string[]> = {
  'com.android.vending': ['Play Store', 'Google Play'],
  'com.android.deskclock': ['Clock'],
  'com.android.documentsui': ['Files'],
  'com.android.mms': ['Messages'],
  'com.android.systemui': ['System'],
  'com.google.android.apps.docs': ['Drive', 'Google Drive'],
  'com.google.android.apps.messaging': ['Messages'],
  'com.google.android.apps.nbu.files': ['Files by Google'],
  'com.google.android.deskclock': ['Clock'],
  'com.google.android.dialer': ['Phone'],
  'com.google.android.documentsui': ['Files'],
  'com.google.android.gm': ['Gmail'],
  'com.google.android.googlequicksearchbox': ['Google'],
  'com.sec.android.app.clockpackage': ['Clock'],
  'com.sec.android.app.myfiles': ['My Files'],
  'com.sec.android.app.popupcalculator': ['Calculator'],
  'com.sec.android.app.sbrowser': ['Samsung Internet'],
  'com.agilebits.onepassword': ['1Password'],
  'com.onepassword.android': ['1Password'],
  'com.callpod.android_apps.keeper': ['Keeper Password Manager'],
  'proton.android.pass': ['Proton Pass'],
  'com.facebook.katana': ['Facebook'],
  'com.facebook.orca': ['Messenger'],
  'com.twitter.android': ['X', 'Twitter'],
  'com.zhiliaoapp.musically': ['TikTok'],
  'org.telegram.messenger': ['Telegram'],
  'org.thoughtcrime.securesms': ['Signal'],
  'com.spotify.music': ['Spotify'],
  'com.termux': ['Termux terminal'],
  'com.autonavi.minimap': ['Amap', '高德地图'],
  'com.eg.android.AlipayGphone': ['Alipay', '支付宝'],
  'com.jingdong.app.mall': ['JD', '京东'],
  'com.sankuai.meituan': ['Meituan', '美团'],
  'com.ss.android.ugc.aweme': ['Douyin', '抖音'],
  'com.taobao.taobao': ['Taobao', '淘宝'],
  'com.tencent.mm': ['WeChat', '微信'],
  'com.tencent.mobileqq': ['QQ'],
  'com.xingin.xhs': ['Xiaohongshu', '小红书'],
};
export const HOME_SCREEN = 'Home screen';
const FILLER = /^(android|google|apps?|mobile|client|main|free|pro|lite|release)$/i;

export function wordsOfPackage(name: string): string[] {
  const words = name.split('.').slice(name.includes('.') ? 1 : 0);
  const telling = words.filter((word) => !FILLER.test(word));
  return telling.length > 0 ? telling : words;
}

export function nameOfPackage(name: string): string {
  const word = wordsOfPackage(name).at(-1) ?? name;
  return knownNames(name)[0] ?? word.charAt(0).toUpperCase() + word.slice(1);
}

export function knownNames(name: string): string[] {
  if (/launcher\d*$|^com\.miui\.home$/.test(name)) return [HOME_SCREEN];
  return Object.hasOwn(KNOWN, name) ? (KNOWN[name] ?? []) : [];
}
